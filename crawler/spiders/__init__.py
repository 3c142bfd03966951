"""The spiders: `booking`, `tripadvisor`, and `site` for any other."""
