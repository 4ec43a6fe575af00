"""The simtrans command."""
