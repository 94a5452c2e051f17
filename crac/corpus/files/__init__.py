"""Finding, reading and writing files, and deciding whose split each file is."""
