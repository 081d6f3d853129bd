import com.google.zxing.*;
import com.google.zxing.common.*;
import java.util.*;

/** Encodes text in several kinds of barcode, adds noise, and decodes it. */
public class Barcodes {
    public static void main(String[] arguments) throws Exception {
        Random random = new Random(1);
        for (BarcodeFormat format : List.of(BarcodeFormat.QR_CODE, BarcodeFormat.PDF_417, BarcodeFormat.CODE_128)) {
            BitMatrix code = new MultiFormatWriter().encode("heap " + random.nextLong(), format, 600, 400);
            int width = code.getWidth();
            int[] pixels = new int[width * code.getHeight()];
            Arrays.setAll(pixels, i -> ((code.get(i % width, i / width) ? 20 : 210) + random.nextInt(20)) * 0x10101);
            LuminanceSource picture = new RGBLuminanceSource(width, code.getHeight(), pixels);
            Result result = new MultiFormatReader().decode(new BinaryBitmap(new HybridBinarizer(picture)));
            System.out.println(result.getBarcodeFormat() + " " + result + " " + Arrays.toString(result.getResultPoints()));
        }
    }
}
