"""Whether brackets pair in every configuration, and which one to blame."""
