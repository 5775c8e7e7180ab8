"""Why do the arms differ? The traits that set them apart, under the verdict."""
