"""Every root of a system, and every best fit: many short Levenberg-Marquardt descents."""
