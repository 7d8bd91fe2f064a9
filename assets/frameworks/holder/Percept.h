#pragma once
#include <cstdio>
#include <vector>
using namespace std;

struct Percept {
    bool Stench, Breeze, Glitter, Bump, Scream;

    Percept() : Stench(), Breeze(), Glitter(), Bump(), Scream() {}
    Percept(bool stench, bool breeze, bool glitter, bool bump, bool scream)
        : Stench(stench), Breeze(breeze), Glitter(glitter), Bump(bump), Scream(scream) {}

    void SetPercept(bool stench, bool breeze, bool glitter, bool bump, bool scream) {
        *this = Percept(stench, breeze, glitter, bump, scream);
    }
    void Print() const {
        printf("[Stench=%d,Breeze=%d,Glitter=%d,Bump=%d,Scream=%d]\n", Stench, Breeze, Glitter, Bump, Scream);
    }
};
typedef vector<Percept> PerceptList;
