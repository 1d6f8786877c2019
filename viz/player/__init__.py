"""The browser component that plays a scene, and its stand-alone HTML form."""
