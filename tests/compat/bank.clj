(require '[clojure.pprint :refer [pprint]])

(defprotocol Worth (worth [this]))
(defrecord Account [name balance] Worth (worth [_] @balance))

(def accounts (mapv #(->Account (str "account-" %) (ref 1000)) (range 6)))

(defn transfer [i]
  (dosync (alter (:balance (accounts (mod i 6))) - i)
          (alter (:balance (accounts (mod (* i i) 6))) + i)))

(dorun (pmap transfer (range 500)))
(pprint (into (sorted-map) (map (juxt :name worth)) accounts))
(println (reduce + (map #(/ 1 %) (range 1 40))) (eval '(let [square #(*' % %)] (nth (iterate square 3) 7))))
(shutdown-agents)
