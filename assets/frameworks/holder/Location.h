#pragma once

struct Location {
    int X, Y;

    Location() : X(0), Y(0) {}
    Location(int x, int y) : X(x), Y(y) {}
    bool operator==(const Location &other) const { return X == other.X && Y == other.Y; }
};

inline bool Adjacent(const Location &one, const Location &other) {
    int across = one.X - other.X, along = one.Y - other.Y;
    return across * across + along * along == 1;
}
