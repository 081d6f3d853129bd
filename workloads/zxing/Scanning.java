import com.google.zxing.BarcodeFormat;
import com.google.zxing.BinaryBitmap;
import com.google.zxing.DecodeHintType;
import com.google.zxing.LuminanceSource;
import com.google.zxing.MultiFormatReader;
import com.google.zxing.MultiFormatWriter;
import com.google.zxing.NotFoundException;
import com.google.zxing.PlanarYUVLuminanceSource;
import com.google.zxing.WriterException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.common.HybridBinarizer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Reads and prints barcodes with ZXing. A request decodes one of the archived {@code photos} of labels, and replaces it
 * with a new photo of the same label.
 *
 * <p>The live set is the photos: arrays of 300 kB, without references, that die at random.
 */
final class Scanning extends Driver {
    private static final BarcodeFormat[] FORMATS = {
        BarcodeFormat.QR_CODE, BarcodeFormat.DATA_MATRIX, BarcodeFormat.AZTEC,
    };
    private static final Map<DecodeHintType, ?> HINTS = Map.of(DecodeHintType.POSSIBLE_FORMATS, List.of(FORMATS));
    private static final int WIDTH = 640, HEIGHT = 480, PIXELS_PER_MODULE = 4, MARGIN = 16;
    private static final int INK = 30, PAPER = 200, NOISE = 20;

    /** A grey picture with a barcode in its top left corner. Its number decides all of it. */
    private final class Photo {
        final String text;
        private final byte[] pixels = new byte[WIDTH * HEIGHT];
        private final int labelWidth, labelHeight;

        Photo(int number) throws WriterException {
            Input input = new Input(number);
            text = number + " " + input.words(input.between(2, 8));
            BitMatrix code = new MultiFormatWriter().encode(text, input.pick(FORMATS), 0, 0);
            labelWidth = code.getWidth() * PIXELS_PER_MODULE + 2 * MARGIN;
            labelHeight = code.getHeight() * PIXELS_PER_MODULE + 2 * MARGIN;
            for (int y = 0; y < labelHeight; y++)
                System.arraycopy(paper, input.below(WIDTH), pixels, y * WIDTH, WIDTH);
            for (int y = 0; y < code.getHeight(); y++)
                for (int x = 0; x < code.getWidth(); x++)
                    if (code.get(x, y))
                        printModule(x, y, (byte) (INK + input.below(NOISE)));
        }

        LuminanceSource label() {
            return new PlanarYUVLuminanceSource(pixels, WIDTH, HEIGHT, 0, 0, labelWidth, labelHeight, false);
        }

        private void printModule(int x, int y, byte grey) {
            int start = (MARGIN + y * PIXELS_PER_MODULE) * WIDTH + MARGIN + x * PIXELS_PER_MODULE;
            for (int row = 0; row < PIXELS_PER_MODULE; row++, start += WIDTH)
                Arrays.fill(pixels, start, start + PIXELS_PER_MODULE, grey);
        }
    }

    private final Clients clients = clients();
    private final Photo[] archive = new Photo[parameter("photos")];
    private final byte[] paper = new byte[2 * WIDTH];

    private Scanning(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Scanning(arguments).run();
    }

    @Override
    void setUp(Input input) throws WriterException {
        for (int i = 0; i < paper.length; i++)
            paper[i] = (byte) (PAPER + input.below(NOISE));
        for (int number = 0; number < archive.length; number++)
            archive[number] = new Photo(number);
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        clients.run(input, checksum, this::answer);
    }

    /** Threads may race for a place in the archive, which is harmless, because its photos are alike and immutable. */
    private void answer(int thread, Input input, Checksum checksum) throws WriterException {
        int number = input.below(archive.length);
        Photo photo = archive[number];
        try {
            String text = new MultiFormatReader().decode(new BinaryBitmap(new HybridBinarizer(photo.label())), HINTS)
                    .getText();
            require(text.equals(photo.text), "a label was misread");
            checksum.add(text);
        } catch (NotFoundException e) {
            checksum.add("unreadable"); // ZXing's detectors miss a few labels, and always the same ones
        }
        archive[number] = new Photo(number);
    }
}
