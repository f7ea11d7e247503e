"""What every layer uses: checks, memory, progress, seeds, threads, clusters, files and compilation."""
