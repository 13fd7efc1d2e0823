"""Run records to metrics, tables, claims and figures. Imports neither JAX nor a simulator."""
