"""The release, which every report and commit names."""

VERSION = "0.2.0"
