"""Puts bugs into real projects, and measures how well debrief explains their failures."""
