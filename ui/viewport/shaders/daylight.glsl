// Colours as the screen shows them. Squaring one is near enough to make it linear.
const vec3 HORIZON = vec3(0.80, 0.86, 0.92);
const vec3 ZENITH = vec3(0.27, 0.50, 0.84);
const vec3 TO_SUN = vec3(0.4243, 0.8, -0.4243);

vec3 sky_colour(float elevation) {
    float up = max(elevation, 0.0);
    return mix(HORIZON, ZENITH, up / (up + 0.14));
}

// The linear light on a surface, from the sky, the ground and the sun.
vec3 daylight(vec3 normal) {
    vec3 ambient = mix(vec3(0.20, 0.19, 0.18), vec3(0.42, 0.47, 0.55), 0.5 + 0.5 * normal.y);
    return ambient + vec3(0.75, 0.70, 0.62) * max(dot(normal, TO_SUN), 0.0);
}

// How much of a thing's own colour is left at this distance, counted in haze distances.
float clearness(float distance) {
    float clear = 1.0 / (1.0 + 0.5 * distance);
    return clear * clear;
}
