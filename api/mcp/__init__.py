"""Yiju as an MCP server."""
