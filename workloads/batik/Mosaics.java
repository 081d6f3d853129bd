import java.awt.image.BufferedImage;
import java.io.StringReader;
import org.apache.batik.transcoder.TranscoderException;
import org.apache.batik.transcoder.TranscoderInput;
import org.apache.batik.transcoder.TranscoderOutput;
import org.apache.batik.transcoder.image.ImageTranscoder;

/**
 * Rasterises SVG mosaics with Batik: {@code side} by {@code side} tiles, each a styled, turned and outlined shape.
 *
 * <p>The live set is a picture's document, computed styles and graphics tree, and its pixels in one large array. How an
 * edge is smoothed depends on the JDK, so the checksum takes from each tile a pixel well inside the shape and one well
 * outside. There is no text, which would need a font.
 */
final class Mosaics extends Driver {
    private static final int TILE_PIXELS = 32, STYLES = 12;

    private static final class Rasteriser extends ImageTranscoder {
        BufferedImage picture;

        @Override
        public BufferedImage createImage(int width, int height) {
            return new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        }

        @Override
        public void writeImage(BufferedImage image, TranscoderOutput unused) {
            picture = image;
        }
    }

    private final int pictures = parameter("pictures"), side = parameter("side", 1, 1000);

    private Mosaics(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Mosaics(arguments).run();
    }

    @Override
    void setUp(Input input) {
        System.setProperty("java.awt.headless", "true");
    }

    @Override
    void iterate(Input input, Checksum checksum) throws TranscoderException {
        for (int i = 0; i < pictures; i++) {
            Rasteriser rasteriser = new Rasteriser();
            rasteriser.transcode(new TranscoderInput(new StringReader(mosaic(input))), new TranscoderOutput());
            check(rasteriser.picture, checksum);
        }
    }

    private static void check(BufferedImage picture, Checksum checksum) {
        for (int y = 0; y < picture.getHeight(); y += TILE_PIXELS) {
            for (int x = 0; x < picture.getWidth(); x += TILE_PIXELS) {
                int outside = picture.getRGB(x, y), inside = picture.getRGB(x + TILE_PIXELS / 2, y + TILE_PIXELS / 2);
                require(inside != outside, "a tile is blank");
                checksum.add(inside);
                checksum.add(outside);
            }
        }
    }

    private String mosaic(Input input) {
        int pixels = side * TILE_PIXELS;
        StringBuilder svg = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg'");
        svg.append(" width='" + pixels + "' height='" + pixels + "'><style type='text/css'>");
        for (int style = 0; style < STYLES; style++) {
            svg.append(".s" + style + " path { fill: " + colour(input) + "; stroke-width: " + input.between(1, 2));
            svg.append("; stroke: " + (style == 0 ? "url(#sheen)" : colour(input)) + "; stroke-linejoin: round }");
        }
        svg.append("</style><linearGradient id='sheen'><stop offset='0' stop-color='gold'/>");
        svg.append("<stop offset='1' stop-color='navy'/></linearGradient>");
        for (int y = TILE_PIXELS / 2; y < pixels; y += TILE_PIXELS)
            for (int x = TILE_PIXELS / 2; x < pixels; x += TILE_PIXELS)
                appendTile(svg, x, y, input);
        return svg.append("</svg>").toString();
    }

    /** The outline stays between 4 and 16 pixels from the tile's centre. */
    private static void appendTile(StringBuilder svg, int x, int y, Input input) {
        int east = input.between(8, 13), south = input.between(8, 13);
        int west = -input.between(8, 13), north = -input.between(8, 13);
        svg.append("<g class='s" + input.below(STYLES) + "' transform='translate(" + x + " " + y + ")");
        svg.append(" rotate(" + input.below(360) + ")'><path d='M" + east + " 0");
        svg.append(" Q" + east + " " + south + " 0 " + south + " L" + west + " 0");
        svg.append(" Q" + west + " " + north + " 0 " + north + " Z'/></g>");
    }

    private static String colour(Input input) {
        return "rgb(" + input.below(256) + "," + input.below(256) + "," + input.below(256) + ")";
    }
}
