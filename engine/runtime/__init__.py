"""Worker processes and their jobs, progress, and errors."""
