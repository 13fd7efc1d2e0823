"""What a run is asked to do: settings, presets, and the files that users write."""
