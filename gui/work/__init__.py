"""Work that runs off the UI thread: reads on threads, heavy jobs in processes."""
