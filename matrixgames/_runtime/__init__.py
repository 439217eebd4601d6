"""What every package needs of the machine: kernels, threads, files, numbers and text."""
