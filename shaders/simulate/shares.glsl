// How one group shares out a pool, by max-min fairness: a weapon gets all that it wants, up to a level that
// is the same for all. So a few trails or impacts are never lost to a crowd from another weapon.

shared uint wanted[MAX_WEAPONS];
shared uint level;

// Each round hands what the modest weapons leave to those that want more. Every round's level fits.
void find_level(uint room) {
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        level = 0;
        for (uint rounds = 0; rounds < 16; rounds++) {
            uint left = room, hungry = 0;
            for (uint weapon = 0; weapon < MAX_WEAPONS; weapon++) {
                left -= min(wanted[weapon], level);
                hungry += wanted[weapon] > level ? 1 : 0;
            }
            if (hungry == 0 || left < hungry) break;
            level += left / hungry;
        }
    }
    barrier();
}

float share_of(uint weapon) { return wanted[weapon] <= level ? 1.0 : float(level) / float(wanted[weapon]); }
