#!/usr/bin/env bash
# Gradescope runs this once, to build the image that each submission is marked in.
set -euo pipefail
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y python3 build-essential default-jdk-headless
chmod +x /autograder/source/crabbot
/autograder/source/crabbot --version
