"""What the readers share: lines, cells, headers, columns, languages' names, and the types that they return."""
