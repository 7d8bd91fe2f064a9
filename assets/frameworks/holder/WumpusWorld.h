// Agents include this for what it includes.
#pragma once
#include "Action.h"
#include "Percept.h"
#include "WorldState.h"
