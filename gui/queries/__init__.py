"""What the pages and reports read from the marts. Nothing here knows Qt."""
