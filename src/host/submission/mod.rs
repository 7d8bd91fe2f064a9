//! Students' programs, written for other courses' simulators.
