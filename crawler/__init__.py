"""Page parsers, spiders, crawl policy and the local demo sites."""
