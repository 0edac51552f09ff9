from .server import launch

launch()
