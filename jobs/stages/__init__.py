"""A file for each step of the main job."""
