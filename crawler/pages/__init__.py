"""The page parsers: one response in, records out. They know nothing of the crawl."""
