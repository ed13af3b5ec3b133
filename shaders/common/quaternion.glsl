// A unit quaternion holds a rotation: xyz is its axis times sin(angle / 2), and w is cos(angle / 2).
vec3 rotated(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
vec3 unrotated(vec4 q, vec3 v) { return rotated(vec4(-q.xyz, q.w), v); }
