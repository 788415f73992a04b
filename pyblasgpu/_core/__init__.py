"""The core library as Python sees it: settings, types, memory and streams."""
