"""Reading files: results, fixtures and team names."""
