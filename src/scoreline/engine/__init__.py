"""Playing tournaments: the plan, the kernel that reads it, and the forecast that comes out."""
