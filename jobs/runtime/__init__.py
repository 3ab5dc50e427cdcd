"""What every Spark job needs and no step of the method is about: sessions, tasks, progress, refreshes."""
