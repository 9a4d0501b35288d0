"""From files on disk to documents in the store: looks, reads, writes and relates."""
