# For checking the types of the examples. MicroPython keeps this name for its own module.
from _time import *
