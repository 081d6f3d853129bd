// A record component's generic signature is an interned string, as its name is.
import java.lang.reflect.RecordComponent;

public class InternedSignature {
    record Box<V>(V content) {}

    public static void main(String[] args) {
        RecordComponent component = Box.class.getRecordComponents()[0];
        System.out.println("name is interned: " + (component.getName() == "content"));
        System.out.println("signature is interned: " + (component.getGenericSignature() == "TV;"));
    }
}
