"""The path between a platform and the ground: its geometry, its losses and its fading."""
