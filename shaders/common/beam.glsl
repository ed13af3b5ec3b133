// What the simulation keeps. A beam is one element of each of a few arrays, so that a pass reads only
// what it needs, and 4,194,304 beams fit in the 128 MiB that every device can bind.
// A `fraction` is a time within a step, from 0 at its start to 1 at its end.

// begin shared with Rust
const uint MAX_WEAPONS = 256;
const uint NO_TARGET = 0; // a row that is always nowhere
const uint NO_TRAIL = 0xffffffff;
const uint ALIVE = 0;
const uint HIT = 1;
const uint EXPIRED = 2;
const uint REMOVED = 3;

struct BeamMotion {
    vec3 position;
    float age_in_steps; // Adding 1 is exact, so it never drifts.
    vec3 velocity;
    float lifetime; // in seconds
};

struct BeamLinks {
    uint weapon;
    uint target;         // its row in the table of targets
    uint has_retargeted; // whether it has another target than the one that it was fired at
    uint trail;          // its entry in the table of trails, or NO_TRAIL
};

struct BeamRecord {
    uint id; // the low 32 bits of its number within its weapon
    uint tag;
    vec3 inherited;      // the part of its velocity that the muzzle's gave it
    uint fate;           // ALIVE, HIT, EXPIRED or REMOVED
    float last_fraction; // how far it got through its latest step. Only its end makes that less than 1.
    uint bounces;
};

// One weapon's counters. They wrap.
struct Tally {
    uint born;
    uint hit;
    uint expired;
    uint removed;
    uint trails_lost;
    uint impacts_lost;
};

// The simulation's counters, and the arguments of its indirect dispatches.
struct Counters {
    DispatchCommand beam_groups;
    uint beams;
    DispatchCommand drawn_groups;
    uint drawn; // the live beams, and after them those that ended during the last step
    DispatchCommand death_groups;
    uint dying; // counts up during `fly`; `count` then moves it to `deaths`
    uint deaths;
    uint survivors;
    uint births;
    uint ended_at_birth;
    uint holes_found;
    uint holes_filled;
    uint keeps_ended; // whether the beams that end in this step have room to stay
    uint unshared;    // deaths that `share_impacts` has yet to see
    uint endings;     // that it saw last. They follow the live beams.
    uint hits; // since the frame's first step
    uint events; // likewise
    uint followed; // 1 more than the slot of the followed beam after the frame's last step, or 0
    Tally tallies[MAX_WEAPONS];
    uint ended[MAX_WEAPONS]; // how many of the `drawn` have ended
    uint trail_demand[MAX_WEAPONS];
    float trail_share[MAX_WEAPONS]; // of the beams that want a trail, the share that gets one
    uint new_impacts[MAX_WEAPONS];
    float impact_share[MAX_WEAPONS];
};
// end shared with Rust
