// Colours as the screen shows them. Squaring one is near enough to make it linear.
const vec3 HORIZON = vec3(0.80, 0.86, 0.92);
const vec3 ZENITH = vec3(0.27, 0.50, 0.84);
const vec3 TO_SUN = vec3(0.4243, 0.8, -0.4243);

vec3 sky_colour(float elevation) {
    float up = max(elevation, 0.0);
    return mix(HORIZON, ZENITH, up / (up + 0.14));
}
