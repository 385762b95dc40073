"""warplab is a native program. This package only carries it, laid out as an installation."""
