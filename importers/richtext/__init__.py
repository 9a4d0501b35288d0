"""Documents as simple HTML for the preview: their structure and pictures, and nothing else."""
