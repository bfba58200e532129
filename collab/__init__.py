"""collabd: WorkBuddy's chat sessions as one team. The command line is the public interface."""

__version__ = "0.2.0"
