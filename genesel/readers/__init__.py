"""From the user's files to a study."""
