"""What the mail formats share: MIME, headers, and telling a writer's own words from the rest."""
