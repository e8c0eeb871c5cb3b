"""Draws and writes what the layers below have computed."""
