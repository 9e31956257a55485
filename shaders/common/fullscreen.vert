#version 450

// Generates one triangle that covers the viewport, from vertex indices 0 to 2 and no vertex buffer.
void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
