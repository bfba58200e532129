"""`collabd demo`: a team at work on real engines, with a scripted model."""
