"""Local stand-ins for both sites, and the invented places and reviews that they show."""

from crawler.demo.invention import invented_observations
from crawler.demo.stories import STORIES

__all__ = ["STORIES", "invented_observations"]
