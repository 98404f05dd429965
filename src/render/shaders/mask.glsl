// Marks what is seen of the highlighted parts. The colour mask chooses the layer's channel.
out vec4 o_color;

void main() {
#ifndef CAP
    if (!is_covered()) discard;
#endif
    o_color = vec4(1.0);
}
